# Prints a dot and 16 random digits.

printf .
command -p od -An -N8 -tx1 /dev/urandom | command -p tr -dc 0-9a-f
