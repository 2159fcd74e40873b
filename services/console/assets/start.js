
startPage();
goLive();
