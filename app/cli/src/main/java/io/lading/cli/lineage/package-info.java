/** OpenLineage run events. */
@NullMarked
package io.lading.cli.lineage;

import org.jspecify.annotations.NullMarked;
