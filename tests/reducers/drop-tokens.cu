// before
int x = (y) z;
// after
int x = y z;
// after
int x = (y);
