// before
auto s = "too " "large";
// after
auto s = "";
// after
auto s = "too large";
