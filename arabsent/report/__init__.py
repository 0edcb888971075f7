"""The tables of a report: what the models say of the posts, by topic, time and group."""
