mod arrays;
mod calls;
mod files;
