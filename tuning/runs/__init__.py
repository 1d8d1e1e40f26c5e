"""Long work that resumes: its folder, its journals and its workers."""
