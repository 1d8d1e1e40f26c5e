showLive({"time": 1798756480.486384, "reported": 0, "games": [], "recorded": 1, "sentence": "b leads a by 1 to 0."});
