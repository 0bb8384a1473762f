<?xml version="1.0" encoding="UTF-8"?>
<!-- The two formats that the shared MIME database does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/x-off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
</mime-info>
