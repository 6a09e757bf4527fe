"""What any program needs: errors, files, text, deadlines and worker processes."""
