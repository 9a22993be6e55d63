// Does what an archetype descriptor cannot: validate properties in batch mode, select files by
// decoder language and shape, write a .gitignore and make mvnw executable. The files are generated
// in a staging directory, so that only generated files are ever deleted.

import groovy.io.FileType
import java.nio.file.Files
import javax.lang.model.SourceVersion

String formatName = request.properties.formatName
String decoder = request.properties.decoder.toLowerCase(Locale.ROOT)
String shape = request.properties.shape.toLowerCase(Locale.ROOT)
def projectDirectory = new File(request.outputDirectory, request.artifactId)
def stagingDirectory = new File(projectDirectory, 'bowyer-staging')

def abortGeneration = { String message ->
  stagingDirectory.deleteDir()
  new File(projectDirectory, 'pom.xml').delete()
  projectDirectory.delete()
  throw new IllegalArgumentException(message)
}
def reservedNames = ['avro', 'binaryfile', 'console', 'csv', 'delta', 'image', 'jdbc', 'json', 'kafka',
    'libsvm', 'memory', 'noop', 'orc', 'parquet', 'rate', 'socket', 'statestore', 'text', 'xml']
if (!(formatName ==~ /[a-z][a-z0-9_]{0,39}/)) {
  abortGeneration("Invalid formatName: '$formatName'. Expected up to 40 lower-case letters, digits and " +
      'underscores, starting with a letter, because it is part of a package name and a library name.')
}
if (formatName in reservedNames) {
  abortGeneration("Invalid formatName: '$formatName' is the name of another Spark source. Choose another name.")
}
if (!SourceVersion.isName(request.package)) {
  abortGeneration("Invalid Java package: '${request.package}'. Choose another formatName, or add -Dpackage=NAME.")
}
if (!(decoder in ['rust', 'java'])) {
  abortGeneration("Invalid decoder: '$decoder'. Expected rust or java.")
}
if (!(shape in ['records', 'sequential'])) {
  abortGeneration("Invalid shape: '$shape'. Expected records or sequential.")
}

// The template crate also builds in Bowyer's repository. Its name, version and SDK path differ there.
def cargoManifest = new File(stagingDirectory, "rust-$shape/native/Cargo.toml")
cargoManifest.text = cargoManifest.text
    .replaceFirst(/(?m)^name = .*/, "name = \"bowyer-$formatName\"")
    .replaceFirst(/(?m)^version = .*/, 'version = "0.1.0"')
    .replace('"../sdk-core/rust"', '"../target/bowyer-rust"')

// All wheels have the same configuration. Maturin requires the package directory to exist.
def pyproject = new File(stagingDirectory, 'rust/pyproject.toml')
pyproject.text = pyproject.text.replace('arinc429', formatName)
def typingMarker = new File(stagingDirectory, "rust/python/bowyer_$formatName/py.typed")
typingMarker.parentFile.mkdirs()
typingMarker.createNewFile()

new File(stagingDirectory, 'common/mvnw').setExecutable(true, false)

def selectedDirectories = ['common', shape, decoder, "$decoder-$shape"].collect { new File(stagingDirectory, it) }
for (directory in selectedDirectories.findAll { it.exists() }) {
  directory.eachFileRecurse(FileType.FILES) { file ->
    def target = new File(projectDirectory, directory.relativePath(file).replaceFirst('^gitignore$', '.gitignore'))
    if (target.exists()) {
      println "[WARNING] Kept the existing file $target"
    } else {
      target.parentFile.mkdirs()
      Files.move(file.toPath(), target.toPath())
    }
  }
}
stagingDirectory.deleteDir()
