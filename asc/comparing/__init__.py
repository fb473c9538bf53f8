"""Questions over the clause table: how two corpora or two words differ, what alternates, and what is productive."""
