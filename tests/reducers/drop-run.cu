// before
no c++ at all; but { brackets; (and; more) } ends;
// after
but { brackets; (and; more) } ends;
// after
no c++ at all; ends;
