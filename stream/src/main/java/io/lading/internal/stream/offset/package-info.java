/** What the ledger stores for each partition of a stream: its offset, and how it left its tables. */
@NullMarked
package io.lading.internal.stream.offset;

import org.jspecify.annotations.NullMarked;
