/** The catalog in AWS Glue, through the AWS SDK. */
@NullMarked
package io.serac.catalog.glue;

import org.jspecify.annotations.NullMarked;
