"""From the arguments of `mapred streaming` to a job and its settings."""
