"""Students' votes on links, and the queue in which teachers review them."""
