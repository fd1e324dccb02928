"""Teachers' changes to what students see: corrected links and hidden sections."""
