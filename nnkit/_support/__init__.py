"""What every part leans on and no lesson needs: checks, progress, the cache, sparse steps."""
