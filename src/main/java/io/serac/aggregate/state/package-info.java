/** The running states of groups, and the measures that several aggregate functions share. */
@NullMarked
package io.serac.aggregate.state;

import org.jspecify.annotations.NullMarked;
