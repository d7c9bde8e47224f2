/** Real MariaDB and MySQL servers on loopback, started by the tests that need them. */
@NullMarked
package io.lading.testkit;

import org.jspecify.annotations.NullMarked;
