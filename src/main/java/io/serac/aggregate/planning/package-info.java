/** On the coordinator: answers what metadata can, and lists the files that are left. */
@NullMarked
package io.serac.aggregate.planning;

import org.jspecify.annotations.NullMarked;
