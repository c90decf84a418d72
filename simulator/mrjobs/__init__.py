"""Jobs that are written for the mrjob package. Only this folder and its command import mrjob."""
