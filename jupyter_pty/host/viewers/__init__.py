"""What is sent to someone who watches a terminal."""
