/* distributions.h: the binomial, normal and Student's distributions. */
#pragma once

/* The chance of at least `hits` in `hits` + `misses` trials, where a hit is `odds` times as likely
 * as a miss. For `hits` above the mean. */
double distribution_binomial_tail(double hits, double misses, double odds);

/* The normal deviate with this probability above it, which is at most a half. */
double distribution_normal_deviate(double tail);

/* The chance that Student's t lies at least this far from 0, on either side; and the t for such a
 * chance. The degrees of freedom need not be whole, and may be INFINITY. */
double distribution_student_tails(double t, double freedom);
double distribution_student_deviate(double tails, double freedom);
