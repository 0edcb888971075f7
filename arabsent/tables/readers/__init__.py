"""One reader for each format. Each yields batches of rows, at least one.

Their errors begin in lower case, since `arabsent.tables.reading` puts the file's name in front.
"""
