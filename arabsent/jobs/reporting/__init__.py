"""From a file of posts to the tables of a report."""

from arabsent.jobs.reporting.building import Report, build_report

__all__ = ["Report", "build_report"]
