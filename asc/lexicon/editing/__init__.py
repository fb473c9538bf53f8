"""The editors' layer. All that changes it goes through a `Change`, which records who did what."""
