"""A lexicon in the forms that readers, spreadsheets and dictionary systems take."""
