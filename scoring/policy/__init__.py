"""Quality control that runs itself: the rules of `scoring.methods.policy`, applied to a project's workers."""
