/** Formulas on one long per row: the description of an operator that row, vector and compiled evaluation share. */
@NullMarked
package io.serac.expression.formula;

import org.jspecify.annotations.NullMarked;
