"""From paths to a report: choosing rules, checking files in workers, caching and fixing."""
