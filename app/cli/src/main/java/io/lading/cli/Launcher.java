package io.lading.cli;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Objects;

/**
 * Starts the command with the jars of formats and places, in the folder that the property {@code lading.plugins} names,
 * behind the context class loader. On the class path, the driver's and the JDK's service look-ups would open them all.
 */
public final class Launcher {
    private Launcher() {}

    public static void main(String[] args) throws MalformedURLException {
        File[] jars =
                Objects.requireNonNullElse(new File(System.getProperty("lading.plugins")).listFiles(), new File[0]);
        Arrays.sort(jars);
        URL[] addresses = new URL[jars.length];
        for (int i = 0; i < jars.length; i++) {
            addresses[i] = jars[i].toURI().toURL();
        }
        Thread.currentThread().setContextClassLoader(new URLClassLoader(addresses, Launcher.class.getClassLoader()));
        Main.main(args);
    }
}
