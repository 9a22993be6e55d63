#set ($isRust = $decoder.equalsIgnoreCase("rust"))
#define ($setupSteps)
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
#if ($isRust)
      - uses: dtolnay/rust-toolchain@stable
      # In a container, Java's user.home differs from the HOME that setup-java configures and caches.
      - run: echo "MAVEN_OPTS=-Duser.home=$HOME" >>"$GITHUB_ENV"
#end
      - name: Install Bowyer
        if: env.BOWYER_GIT_URL
        run: |
          git clone --depth 1 --branch "$BOWYER_GIT_REF" "$BOWYER_GIT_URL" "$RUNNER_TEMP/bowyer"
          ./mvnw -B -f "$RUNNER_TEMP/bowyer" -DskipTests -pl archetype -am install
#end
name: build
on: [push, pull_request]

permissions:
  contents: read

# Maven must find Bowyer. Either deploy it to a repository that this build can reach, or set the
# variable BOWYER_GIT_URL, and BOWYER_GIT_REF to the tag of the version in pom.xml.
env:
#[[  BOWYER_GIT_URL: ${{ vars.BOWYER_GIT_URL }}
  BOWYER_GIT_REF: ${{ vars.BOWYER_GIT_REF || 'main' }}]]#

jobs:
#if ($isRust)
  library:
    strategy:
      matrix:
        # A library can require the glibc version that it was built with, and a runner's is newer
        # than that of most clusters. These containers have glibc 2.28.
        include:
          - os: ubuntu-latest
            container: quay.io/pypa/manylinux_2_28_x86_64
          - os: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - os: macos-latest
#[[    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}]]#
    steps:
${setupSteps}##
      - run: ./mvnw -B compile
      - uses: actions/upload-artifact@v7
        with:
#[[          name: library-${{ matrix.os }}]]#
          path: target/classes/META-INF/bowyer

#end
  jar:
    runs-on: ubuntu-latest
#if ($isRust)
    needs: library
    # This job builds the x86-64 library again, so it needs the same glibc.
    container: quay.io/pypa/manylinux_2_28_x86_64
#end
    steps:
${setupSteps}##
#if ($isRust)
      - name: Download the libraries of all platforms
        uses: actions/download-artifact@v8
        with:
          pattern: library-*
          merge-multiple: true
          path: target/classes/META-INF/bowyer
#end
      - run: ./mvnw -B verify
      - uses: actions/upload-artifact@v7
        with:
          name: ${artifactId}
          path: target/${artifactId}-*.jar
