"""Four views of one run. Each counts one document at a time, and names the figures that its sums give."""
