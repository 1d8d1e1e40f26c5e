"""What knows no chess: errors, files, text, the terminal, pages, and the compiler."""
