/** What conversion, type inference and the codecs share: the wire form, NULL markers, and number and date scanners. */
@NullMarked
package io.lading.internal.value;

import org.jspecify.annotations.NullMarked;
