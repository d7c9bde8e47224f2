/** The jobs that write nothing: preview, plan and verify. They share the first steps of a load. */
@NullMarked
package io.lading.internal.load.inspect;

import org.jspecify.annotations.NullMarked;
