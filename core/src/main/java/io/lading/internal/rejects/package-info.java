/** The folder that keeps refused rows and their reasons. */
@NullMarked
package io.lading.internal.rejects;

import org.jspecify.annotations.NullMarked;
