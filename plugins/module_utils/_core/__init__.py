"""What all features share: the context of a pass, stored state, members, Jobs and pod parts."""
