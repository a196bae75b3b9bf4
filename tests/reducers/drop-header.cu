// before
//@repro2.h
#include "repro3.h"
int outer;
//@repro3.h
int inner;
//@repro4.h
int spare;
//@repro.cu
#include "repro2.h"
int own;
// after
//@repro2.h
#include "repro3.h"
int outer;
//@repro3.h
int inner;
//@repro4.h
//@repro.cu
#include "repro2.h"
int own;
// after
//@repro2.h
//@repro3.h
//@repro4.h
//@repro.cu
int own;
