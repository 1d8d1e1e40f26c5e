showLive(null);
