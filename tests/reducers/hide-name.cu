// before
int secret = secret;
// after
int hidden_1 = hidden_1;
