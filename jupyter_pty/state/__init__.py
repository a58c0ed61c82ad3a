"""The state folder, and the files in it that clients read without a host."""
