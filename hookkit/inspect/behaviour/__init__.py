"""What a command runs, touches and prints. A program's row names its functions here."""
