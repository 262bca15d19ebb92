"""Opening a bucket, and further questions to a finished run."""
