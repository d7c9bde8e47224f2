"""Runs one export through the real Sqoop 1.4.7 or through ./lading, against a server on 127.0.0.1."""
import os
import pathlib
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
JARS = HERE / "target" / "lib"


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, encoding="utf-8", **options)
    if done.returncode != 0:
        sys.exit(f"{command[0]} ended with {done.returncode}:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout.strip()


class Exporter:
    """Exports into a database that root may use without a password."""

    REAL_SQOOP = "sqoop"

    def __init__(self, port, database):
        self.port = port
        self.database = database
        if not JARS.exists():
            run("mvn", "-B", "-q", "-f", HERE / "pom.xml", f"-DoutputDirectory={JARS}",
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies")

    def sql(self, text):
        return run("mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-h127.0.0.1", f"-P{self.port}",
                   "-uroot", "-N", self.database, input=text)

    def export(self, tool, folder, *options):
        """Returns the seconds that the whole process took. The tool is REAL_SQOOP, or the path of a ./lading."""
        with tempfile.TemporaryDirectory() as generated:
            program = [tool, "sqoop"] if tool != self.REAL_SQOOP else [
                "java", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-cp", f"{generated}:{HERE}:{JARS}/*",
                "org.apache.sqoop.Sqoop"]
            started = time.monotonic()
            run(*program, "export", "-Dmapreduce.local.map.tasks.maximum=2", f"-Dhadoop.tmp.dir={generated}/hadoop",
                "-m", "2", "--hadoop-mapred-home", JARS, "--bindir", generated, "--outdir", generated,
                "--connect", f"jdbc:mysql://127.0.0.1:{self.port}/{self.database}", "--username", "root",
                "--export-dir", f"file://{folder}", *options,
                cwd=generated, env={**os.environ, "HADOOP_CONF_DIR": generated})
            return time.monotonic() - started
