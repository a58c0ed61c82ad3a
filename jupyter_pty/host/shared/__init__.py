"""What every other part of the host uses."""
