"""The Compare section: two corpora or words side by side, alternations and productivity."""
