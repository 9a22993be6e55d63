/** The attributes of the CF conventions that give stored numbers their physical meaning. */
@NullMarked
package dev.bowyer.hdf5.cf;

import org.jspecify.annotations.NullMarked;
