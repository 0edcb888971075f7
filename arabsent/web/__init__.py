"""The report, the benchmark page and the live page. Templates and CSS are real files."""
