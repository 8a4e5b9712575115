"""The public functions: each picks the method for a job, or the route for a certificate."""
