"""Long work that resumes: its folder and its workers."""
